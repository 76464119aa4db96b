-- Puts the engine's reason for a player's death as the host would: a cause, and a killer.

local deaths = {}

local CAUSES = { fall = "fall", drown = "drowning" }

local function harm_from(node)
  for _, cause in ipairs({ "lava", "fire" }) do
    if core.get_item_group(node, cause) > 0 then
      return cause
    end
  end
  return node
end

---@param reason table the engine's PlayerHPChangeReason
---@return string? cause, string? killer a player
function deaths.explain(reason)
  if reason.type == "node_damage" then
    return reason.node and harm_from(reason.node)
  elseif reason.type ~= "punch" then
    return CAUSES[reason.type]
  elseif reason.object and reason.object:is_player() then
    return "punch", reason.object:get_player_name()
  end
  -- The host knows no other mod's mob, so it can't be the killer.
  local mob = reason.object and reason.object:get_luaentity()
  return mob and mob.name or "punch"
end

return deaths
