"""What loading, judging and reporting a survey share: strata, and whose opinions count."""
