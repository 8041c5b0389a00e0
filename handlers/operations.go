package handlers

import (
	"io/fs"
	"net/http"

	"github.com/labstack/echo/v4"

	"oneorder/static"
)

// healthy needs no check: the shop listens only once it is set up.
func healthy(c echo.Context) error { return c.String(http.StatusOK, "ok\n") }

// ready does not ask Redis, for the shop sells without it.
func (s *server) ready(c echo.Context) error {
	if err := s.Store.Ready(); err != nil {
		return c.String(s.fail(c, err).status, "the database cannot store an order\n")
	}
	return healthy(c)
}

func serveStatic(c echo.Context) error {
	name := c.Param("*")
	if info, err := fs.Stat(static.Files, name); err != nil || info.IsDir() {
		return echo.ErrNotFound
	}
	if c.QueryParam("v") == static.Version() {
		c.Response().Header().Set(echo.HeaderCacheControl, "public, max-age=31536000, immutable")
	}
	http.ServeFileFS(c.Response(), c.Request(), static.Files, name)
	return nil
}

func serveOpenAPI(c echo.Context) error {
	c.Response().Header().Set(echo.HeaderContentType, "application/yaml")
	http.ServeFileFS(c.Response(), c.Request(), static.Files, "openapi.yaml")
	return nil
}
