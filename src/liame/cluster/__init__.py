"""Score a corpus of many shards, here or on a Dask cluster, in a run that can be resumed."""
