std = "luajit"
max_line_length = 120
read_globals = { "core", "vector", "ItemStack", "VoxelManip", table = { fields = { "copy", "insert_all" } } }

-- The probe listens in on the engine's functions.
files["test/probe"] = { globals = { "core" } }
