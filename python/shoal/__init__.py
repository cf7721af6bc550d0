"""Shoal: ensembles of small ODE and SDE systems on GPUs and CPUs."""
