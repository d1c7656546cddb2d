"""Settings, first weights, the kernel, and the Run and Trace that it leaves."""
