"""Planning work, assigning it, blinding it and recording judgments."""
