"""The code that runs beside a user's optimizer, in our environment or in the user's.

It needs no more than Python 3.9 and NumPy 1.21, and imports nothing from the rest of the package.
"""
