"""All that exists only because PySR has it, so that scripts written for PySR run here."""
