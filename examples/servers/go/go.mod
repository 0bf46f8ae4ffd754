module example.com/server

go 1.22

require lanes v0.0.0

replace lanes => ../lanes
