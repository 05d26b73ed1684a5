local BEAT = { "west", "west", "north", "south", "east", "east" }

return Def.Being {
  Name = "watchman",
  Brief = "the watchman",
  Props = { leg = 1 },
  InitCommand = function(self)
    self:every("45s", "Patrol")
  end,
  PatrolCommand = function(self)
    if self:perform(BEAT[self.leg]) then
      self.leg = self.leg % #BEAT + 1
    end
  end,
}
