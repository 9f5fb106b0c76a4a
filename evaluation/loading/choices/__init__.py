"""Reading a file's options, keys and replies to multiple-choice questions."""
