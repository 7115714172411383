"""The user's data, checked and put in the form that the engine takes."""
