"""Planning assessors' work, assigning it, blinding it and recording their judgments."""
