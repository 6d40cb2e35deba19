# For the rules that make tables and figures.
channels:
  - conda-forge
dependencies:
  - python=3.12.15
  - pip=26.2.1
  - pip:
      - cloudpickle==3.1.3
      - cma==4.6.0
      - cycler==0.12.1
      - deap==1.4.4
      - filelock==4.7.0
      - ioh==0.4.2
      - jinja2==3.1.6
      - llvmlite==0.50.0
      - matplotlib==3.11.2
      - numba==0.68.1
      - numpy==2.4.6
      - optproblems==1.3
      - pandas==3.1.2
      - platformdirs==4.16.0
      - pydantic==2.14.4
      - scipy==1.17.1
      - seaborn==0.13.2
