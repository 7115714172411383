"""An equation as SymPy, LaTeX, PyTorch and JAX. Each library is imported on first use."""
