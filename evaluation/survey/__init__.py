"""What loading, assessing and reporting a survey share: strata, and whose opinions count."""
