"""Field stores, retrieval, the verdict, gaps, twins and README review."""
