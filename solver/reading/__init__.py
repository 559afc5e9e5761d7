"""The reading layer that all puzzle types share.

decoding    bytes to text
characters  each character to its plain form
shapes      what each line is: arrows, numbers, words or a typo
text        all of that for one file, with the way back to lines and columns
formats     what a file that is no puzzle looks like
"""
