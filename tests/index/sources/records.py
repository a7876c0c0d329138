from almanac_contracts.pages import Links, Record


def unlinked(**parts):
    """A row that was read and has no links. With `links=None`, nobody has looked."""
    return Record(**{"links": Links()} | parts)
