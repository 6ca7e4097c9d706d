# The same as ../environment.yml. Binder reads only this copy, and runs pip from this folder.
name: pcalab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - anywidget>=0.9.18
  - beautifulsoup4>=4.12
  - chardet>=7
  - contourpy>=1.2
  - defusedxml>=0.7
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.4,<5
  - matplotlib-base>=3.10
  - nbclient>=0.10
  - nbconvert>=7.16
  - nbformat>=5.10
  - nbval>=0.11
  - numpy>=2
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=10.1
  - pygments>=2.17
  - scikit-image>=0.25
  - scikit-learn>=1.6
  - scipy>=1.14
  - sympy>=1.13
  - tornado>=6.4
  - pip
  - pip:
      - -e ..
