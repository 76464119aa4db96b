module heel

go 1.26
