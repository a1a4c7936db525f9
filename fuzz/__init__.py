"""Hunts for wrong results and crashes: `./dev fuzz`."""
