-- A Villager answers in its `lua:react-post:say`, whether it is asked, greeted, or just said hello at.

---@param villager Object
---@param player Object
---@return boolean
local function are_alone(villager, player)
  for _, other in ipairs(villager.room:contents()) do
    if other.is_player and other ~= player then
      return false
    end
  end
  return player.is_player
end

return Def.Kind {
  Name = "Villager",
  Base = "Being",
  ["lua:react-post:greet"] = "lua:react-post:say",
  ["lua:witness-pre:greet"] = function(self, actor, args)
    if not args.dob and are_alone(self, actor) then
      args.dob = self
    end
  end,
  ["lua:witness-pre:say"] = function(self, actor, args)
    if not args.iob and are_alone(self, actor) then
      args.iob = self
    end
  end,
}
