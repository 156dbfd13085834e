"""pyproject.toml has no place for cffi's extension builder."""

from setuptools import setup

setup(
    cffi_modules=["gateway/build_extension.py:builder"],
    options={"build": {"build_base": "build/python"}},
)
