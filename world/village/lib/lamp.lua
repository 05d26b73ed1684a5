return Def.Light {
  Name = "lamp_post",
  Brief = "a street lamp",
  Description = "{if self.lit}Moths are queueing for it.{else}It is waiting for dusk.{end}",
  InitCommand = function(self)
    self.lit = world.calendar.night
  end,
  DuskMessageCommand = function(self)
    self:playcommand "turn_on"
  end,
  DawnMessageCommand = function(self)
    self:playcommand "turn_off"
  end,
}
