---@meta
-- The C in runtime/, for the helper's own use. A file that starts with `---@meta` is left out of the build.

---@type table<string, any>
local host = {}

return host
