"""What the results of labels, rubrics and error spans need besides those of a scale."""
