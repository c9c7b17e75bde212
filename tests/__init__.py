from scan4mc.core.runtime import calm_libraries

# The tests run one process a core, so BLAS threads would only fight. This must precede NumPy's import.
calm_libraries()
