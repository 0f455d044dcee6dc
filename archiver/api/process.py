"""For a front end that has its process to itself."""

from archiver.jobs.workers import claim_process, limit_process

__all__ = ["claim_process", "limit_process"]
