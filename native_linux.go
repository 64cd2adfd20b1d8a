//go:build desktop && !bindings

package main

/*
#cgo pkg-config: gtk+-3.0
#include <gtk/gtk.h>
#include <gdk/gdkx.h>

static void each_window(gpointer window, gpointer shown) {
	if (G_OBJECT_TYPE(window) != GTK_TYPE_WINDOW || gtk_window_get_window_type(window) != GTK_WINDOW_TOPLEVEL) {
		return; // a dialog or a menu
	}
	if (shown) {
		// X11's window managers give the focus only for a recent action, and ours happened in another program.
		GdkWindow *own = gtk_widget_get_window(window);
		gtk_window_present_with_time(window, GDK_IS_X11_WINDOW(own) ? gdk_x11_get_server_time(own) : GDK_CURRENT_TIME);
	} else if (gtk_widget_get_visible(window)) {
		int x, y;
		gtk_window_get_position(window, &x, &y);
		gtk_widget_hide(window);
		gtk_window_move(window, x, y); // or it would be placed anew
	}
}

static gboolean on_main_thread(gpointer shown) {
	GList *windows = gtk_window_list_toplevels();
	g_list_foreach(windows, each_window, shown);
	g_list_free(windows);
	return G_SOURCE_REMOVE;
}

static void set_shown(int shown) { g_idle_add(on_main_thread, GINT_TO_POINTER(shown)); }
*/
import "C"

// Show and Hide go to GTK, since through Wails the window comes back elsewhere, and may not get the focus.
func (n *native) Show() {
	n.shell.window()
	C.set_shown(1)
}

func (n *native) Hide() {
	n.shell.window()
	C.set_shown(0)
}
