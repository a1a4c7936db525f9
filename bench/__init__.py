"""`./dev bench`: measures the plugin against serial code, OpenMP and Polly."""
