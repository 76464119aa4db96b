-- What would send the engine's requests astray on their way to the host. A mod can change none of it.

local import = ...
local settings = import("settings")

local route = {}

local scheme, authority = settings.url:lower():match("^(%a+)://([^/?#]*)")
local address = (authority or settings.url:lower():match("^[^/?#]*")):gsub("^.*@", "")
local host = address:match("^%[(.*)%]") or address:match("^[^:]*")

---@return string? name, string? value of the first of these environment variables that is set
local function first_set(...)
  for _, name in ipairs({ ... }) do
    local value = os.getenv(name)
    if value and value ~= "" then
      return name, value
    end
  end
end

---Only what every version of curl honours counts, so a range of addresses doesn't.
---@return boolean
local function is_exempt()
  local _, exempt = first_set("no_proxy", "NO_PROXY")
  for entry in (exempt or ""):gmatch("[^,]+") do
    if entry:trim():lower() == host then
      return true
    end
  end
  return exempt == "*"
end

---@return string? name of the engine's setting or the environment variable that names a proxy for plain HTTP
local function proxy_source()
  for _, key in ipairs({ "curl_proxy", "secure.curl_proxy" }) do
    if (core.settings:get(key) or "") ~= "" then
      return key
    end
  end
  return (first_set("http_proxy", "all_proxy", "ALL_PROXY"))
end

---@return string? problem if a proxy would be able to read the token
function route.proxy_problem()
  local source = scheme ~= "https" and proxy_source()
  if source and not is_exempt() then
    local problem = "%s is set, so the token would go to a proxy. Add %s to no_proxy, and restart."
    return problem:format(source, host)
  end
end

---The engine makes its requests from the address that it listens on.
---@return string? problem
function route.binding_problem()
  local bound = core.settings:get("bind_address") or ""
  if bound:find(":") and (host == "localhost" or host:find("^[%d.]+$")) then
    local problem = "bind_address is %s, and from an IPv6 address the engine can't reach the host at %s. "
      .. "Make it an IPv4 address or leave it empty, and restart."
    return problem:format(bound, host)
  end
end

return route
