"""Makes and reads the data of the CxGBERT experiments: documents, sentence pairs and labelled tasks."""
