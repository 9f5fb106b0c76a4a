"""The judged answers with their texts, as data sets to train on."""
