"""The files that llama.cpp loads: fetched, or made from what transformers and PEFT write."""
