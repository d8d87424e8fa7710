"""A short proof takes seconds to find, so the tests share each one."""

import json

from checker.claims.short import short_proof

_FOUND = {}


def shared_short_proof(verdict):
    key = json.dumps(verdict.certificate)
    if key not in _FOUND:
        _FOUND[key] = short_proof(verdict)
    return _FOUND[key]
