-- Each directory of the world is a zone, and each file in it returns definitions. After an edit, type @reload.
return Def.Room {
  Name = "porch",
  Title = "The Porch",
  Description = "Bare boards, and nothing beyond them yet. An admin can type: @dig north = The Hall",
  Start = true,
  Def.Thing {
    Name = "bell",
    Brief = "a brass bell",
    Fixed = true,
    ---@type SignalScript
    ["lua:react-post:pull"] = function(self)
      self.rings = (self.rings or 0) + 1
      wait("2s")
      self:emit("An echo comes back. That makes " .. self.rings .. ".")
    end,
  },
}
