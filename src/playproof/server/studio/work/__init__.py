"""What the studio does with a program. It runs only in limited subprocesses.

A program arrives as text, and nothing in a request is ever taken for a path or for Python.
"""
