# conda brings Python, and pip the packages that pyproject.toml lists.
name: pcalab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - -e .
