"""The back end that runs any model as it was published, through transformers."""
