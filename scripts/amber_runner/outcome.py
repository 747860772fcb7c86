"""The ways in which a script does not pass."""


class Failed(Exception):
    """Spirloom refused a shader, faulted, or gave another result than the script expects."""


class NotRun(Exception):
    """The script needs something that Spirloom does not claim, or that a job cannot say."""


UNCLAIMED = {
    "shaderStorageImageMultisample": "multisampled images",
    "ShaderLongVectorFeaturesEXT.longVector": "vectors of more than four components",
    "CooperativeMatrixFeaturesKHR.cooperativeMatrix": "cooperative matrices",
}


def require(feature: str) -> None:
    """Every feature that is not listed is taken to be there, so a shader that is refused counts as a failure."""
    if feature in UNCLAIMED:
        raise NotRun(UNCLAIMED[feature])
