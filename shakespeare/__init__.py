"""The style transfer of "Prose for a Painting": modern English in, Shakespeare's English out.

The folder is flat and imports nothing else of the project, because it is copied into every saved styler.
"""
