# The same as ../environment.yml. Binder reads only this copy, and runs pip from this folder.
name: pcalab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - -e ..
