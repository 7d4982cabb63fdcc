python3 -m venv tiloil-venv &&
  tiloil-venv/bin/pip install gymnasium==1.4.0 gymnasium-robotics==1.4.2 mujoco==3.9.0 numpy==2.4.6 &&
  tiloil-venv/bin/pip install --no-deps safety-gymnasium==1.0.0 &&
  export TILOIL_PYTHON="$PWD/tiloil-venv/bin/python"
