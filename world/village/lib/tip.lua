-- LoadActor("lib/tip.lua", TEXT), in a room, shows each player the text the first time that they come in.
local text = markup("{cyan}" .. ... .. "{/}")

---@type SignalScript
local function teach(self, actor)
  if actor.is_player and not actor:zone_state()[self.path] then
    actor:zone_state()[self.path] = true
    actor:tell(text)
  end
end

return Def.Actor { Name = "tip", ["lua:witness-post:enter-from"] = teach, ["lua:witness-post:login"] = teach }
