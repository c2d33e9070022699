"""Work that a request waits for: reading a file, a preview, an effect, a figure.

It is done in a few lasting processes, which keep what they have read and can be killed.
"""
