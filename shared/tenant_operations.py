"""The part of a tenant that says how it is run: handoff, budget and retention."""

from shared.models import FileModel


class TenantOperations(FileModel):
    pass
