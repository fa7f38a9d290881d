"""The resident: a process that keeps search's models loaded from one command to the next.

Loading them takes many times as long as a search. A library has at most one resident, which its
record names. A command sends it one line of JSON, and is sent messages and then the printout.
"""
