return Def.Being {
  Name = "rat",
  Brief = "the king of the rats",
  MaxHealth = 12,
  ["lua:react-post:violence-dob"] = function(self, actor, args)
    local weapon = args.using or actor:has "stave"
    self:playcommand("hurt", { value = weapon and weapon.damage or 1 })
    if self.exists then
      self:emit(markup "{red}{self} {~bite} {actor}.{/}")
      actor:playcommand("hurt", { value = 3 })
    end
  end,
  ["lua:show:die"] = function()
    return "The king of the rats drops his sceptre, and abdicates down a drain."
  end,
}
