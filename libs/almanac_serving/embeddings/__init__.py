"""The wire format of `/v1/embeddings` and its client, which several services use."""
