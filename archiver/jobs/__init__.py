"""Running conversions: worker processes, a cluster, local files and rebuilds."""
