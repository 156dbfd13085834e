"""Runs ntru8 on a simulated AVR or on the host, for the tests, the benchmark and the demos."""
